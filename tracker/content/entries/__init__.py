"""An entry of an encounter: how it is read, written and brought into a fight."""
