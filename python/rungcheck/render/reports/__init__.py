"""Reports to cite. Only `report` and notebooks import these modules."""
