"""Events carry outcomes, so applying one asks no ruleset and rolls no dice.

Their `kind`s and fields are the save format. See docs/formats.md before changing one.
"""

from tracker.engine.events import bookkeeping, combat, combatant, flow

Event = (
    combatant.Joined
    | combatant.Removed
    | combatant.Changed
    | combatant.SheetChanged
    | combatant.LifeChanged
    | combatant.StatusChanged
    | combatant.Moved
    | combatant.Marked
    | combatant.ConditionSet
    | combatant.ConditionEnded
    | flow.Reordered
    | flow.InitiativeSet
    | flow.RoundBegan
    | flow.PhaseEntered
    | flow.TurnBegan
    | flow.TurnContinued
    | flow.TurnEnded
    | flow.LeftHidden
    | flow.SideShaken
    | flow.Decided
    | flow.Reopened
    | combat.Paired
    | combat.Unpaired
    | combat.Engaged
    | combat.Tested
    | combat.Disengaged
    | combat.Checked
    | bookkeeping.Noted
    | bookkeeping.DiceRolled
    | bookkeeping.Configured
    | bookkeeping.OptionsChanged
    | bookkeeping.AnswerStored
    | bookkeeping.AnswerRemoved
    | bookkeeping.PendingCommandsChanged
    | bookkeeping.AutopilotSet
)
