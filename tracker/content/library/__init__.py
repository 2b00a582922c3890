"""The creatures, gear and abilities that can be named."""
