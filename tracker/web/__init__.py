"""The players' page. It is imported only when sharing starts."""
