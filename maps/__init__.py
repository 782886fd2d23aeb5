"""The bundled worlds, as files that any map author could have written."""
