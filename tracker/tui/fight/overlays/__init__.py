"""The pages that can lie over the panes."""
