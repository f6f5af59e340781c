"""Evidence packages, in the formats of buriedsignals/mycroft: their content, their files and validation."""
