"""Every file that Fracas reads or writes."""
