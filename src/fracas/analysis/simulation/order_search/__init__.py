"""Order search: tries orders on the real rules, and adopts those that improve a side's result."""
