"""What every long run stands on: its folder and journal, and its workers."""
