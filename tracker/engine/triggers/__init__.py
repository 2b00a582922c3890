"""What happens by itself: the queue of happenings, and the triggers and zones that hear them."""
