def built_in(loss): return []
