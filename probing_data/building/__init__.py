"""The one builder: from lexicons and treebanks to tasks."""
