"""Methods that know no puzzle: IDA*, goal tables, all shortest paths, and random sampling."""
