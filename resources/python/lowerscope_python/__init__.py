"""The parts of Lowerscope that run in the user's own Python. They need only the standard library."""
