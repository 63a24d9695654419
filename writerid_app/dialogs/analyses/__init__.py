"""The dialogs of the Tools menu that compare, split, group, collect and report."""
