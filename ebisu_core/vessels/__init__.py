"""What a vessel is: fields, normalisers, identity and risk. Pure: no database, no clock."""
