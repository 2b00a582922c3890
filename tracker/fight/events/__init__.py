"""Events are the truth: they carry outcomes, and applying one involves no rule.

Their `kind`s and fields are the save format. See docs/formats.md before changing one.
"""

from tracker.fight.events import combat, course, people, table

Event = (
    people.Joined
    | people.Removed
    | people.Changed
    | people.SheetChanged
    | people.LifeChanged
    | people.StatusChanged
    | people.Moved
    | people.Marked
    | people.ConditionSet
    | people.ConditionEnded
    | course.Reordered
    | course.RoundBegan
    | course.PhaseEntered
    | course.TurnBegan
    | course.TurnEnded
    | course.LeftHidden
    | course.SideShaken
    | course.Decided
    | course.Reopened
    | combat.Paired
    | combat.Unpaired
    | combat.Engaged
    | combat.Tested
    | combat.Disengaged
    | combat.Checked
    | table.Noted
    | table.DiceRolled
    | table.Configured
    | table.OptionsChanged
    | table.Held
    | table.Released
    | table.ErrandsChanged
    | table.AutopilotSet
)
