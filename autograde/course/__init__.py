"""The course directory: its settings, exercises and masters, and what is made from them."""
