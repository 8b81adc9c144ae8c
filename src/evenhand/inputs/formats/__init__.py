"""One module for each kind of file that can hold a table. `inputs.tables` chooses among them."""
