"""The save file: its records, its writer, its reader and the history that it holds."""
