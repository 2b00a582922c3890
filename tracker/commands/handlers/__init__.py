"""The commands, one module a family. Each declares its arguments beside its handler."""
