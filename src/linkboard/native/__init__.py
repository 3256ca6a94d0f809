"""What every piece of compiled code stands on: the compiler set-up and the game contract."""
