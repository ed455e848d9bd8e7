"""The query language: text to terms (`terms`), and terms to SQL (`filters`)."""
