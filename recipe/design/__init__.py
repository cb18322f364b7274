"""From answers to a design: matching, constructing and explaining. Nothing here reads or prints."""
