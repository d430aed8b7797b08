"""The assembler: the rules that turn the trial table of any format into evaluations."""
