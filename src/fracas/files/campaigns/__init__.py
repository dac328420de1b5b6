"""The party, the bestiary and the shipped adventures."""
