"""Events carry outcomes, so applying one asks no ruleset and rolls no dice.

Their `kind`s and fields are the save format. See docs/formats.md before changing one.
"""

from tracker.engine.events import (
    abilities,
    bookkeeping,
    combat,
    combatant,
    exploring,
    flow,
    terrain,
    triggers,
)

Event = (
    combatant.Joined
    | combatant.Removed
    | combatant.Changed
    | combatant.SheetChanged
    | combatant.Transformed
    | combatant.LifeChanged
    | combatant.Harmed
    | combatant.ResourcesSet
    | combatant.NotPlayedSet
    | combatant.LootSet
    | combatant.StatusChanged
    | combatant.Moved
    | combatant.Marked
    | combatant.ConditionSet
    | combatant.ConditionEnded
    | terrain.SquaresChanged
    | flow.Reordered
    | flow.InitiativeSet
    | flow.RoundBegan
    | flow.PhaseEntered
    | flow.TurnBegan
    | flow.TurnPassed
    | flow.CountReached
    | flow.TurnContinued
    | flow.TurnEnded
    | flow.TurnSpent
    | flow.TurnDelayed
    | flow.PlayInterrupted
    | flow.PlayResumed
    | flow.LeftHidden
    | flow.SideShaken
    | flow.Decided
    | flow.Reopened
    | exploring.ExploringSet
    | exploring.FellAsleep
    | exploring.Woke
    | exploring.FightLeft
    | exploring.MarchSet
    | combat.Paired
    | combat.Unpaired
    | combat.Engaged
    | combat.Tested
    | combat.Disengaged
    | combat.Checked
    | abilities.AbilitySet
    | abilities.AbilityRemoved
    | abilities.AbilityUsed
    | abilities.AmountRolled
    | abilities.SaveFailed
    | abilities.ZoneSet
    | abilities.ZoneEnded
    | triggers.TriggerSet
    | triggers.SetOff
    | triggers.OrdersGiven
    | triggers.Happened
    | triggers.TriggerFired
    | triggers.HappeningsPassed
    | bookkeeping.Noted
    | bookkeeping.NotesSet
    | bookkeeping.DiceRolled
    | bookkeeping.Configured
    | bookkeeping.OptionsChanged
    | bookkeeping.AnswerStored
    | bookkeeping.AnswerRemoved
    | bookkeeping.PendingCommandsChanged
    | bookkeeping.DiceKept
    | bookkeeping.KeptDieUsed
    | bookkeeping.AutopilotSet
)
