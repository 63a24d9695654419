"""Invented writers, for the demonstration and the tests."""

from core.ink.synthetic.writer import SyntheticWriter, synthetic_writer

__all__ = ["SENTENCES", "SyntheticWriter", "synthetic_writer"]

SENTENCES = (
    "The harbour lights came on early",
    "We packed five boxes of quince",
    "A brown jug stood by the window",
    "Every garden needs a lazy afternoon",
    "She found the map behind a mirror",
    "Bring warm gloves and some bread",
    "My uncle keeps bees near the river",
    "Nothing moved in the yellow field",
    "They walked home through deep snow",
    "Please leave the small gate open",
    "Old clocks often run a little slow",
    "Rain drummed all night on the roof",
    "Her letter arrived just before spring",
    "Six children played under the bridge",
    "Fresh coffee makes the morning kinder",
    "Look for the path along the cliff",
)
