"""Sites from the files of map generators and editors. Only this folder loads shapely."""
