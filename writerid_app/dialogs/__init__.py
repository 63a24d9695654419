"""Small dialogs that the window, the enrolment and the tools open."""
