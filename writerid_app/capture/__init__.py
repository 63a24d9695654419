"""From pen, finger or mouse to ink on the screen."""
