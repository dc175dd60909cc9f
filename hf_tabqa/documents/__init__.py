"""Files and DataFrames become a `Document`: passages, tables, header paths and numbers."""
