"""A party that goes on from one fight to the next."""
