"""An interactive fight: commands, questions, the GM's verbs and each side's view."""
