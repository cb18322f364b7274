"""A formula bound to a target: the one object that is checked, exported, audited against and fitted."""
