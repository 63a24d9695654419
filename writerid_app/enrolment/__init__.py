"""The enrolment dialog: its three pages, and the draft that they work on."""
