"""Problems that are typed or painted in a form, and so have no file: how they are read, and written back."""
