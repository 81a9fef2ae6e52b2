<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tacho/Tacho">
    <file>specs/armv8.json</file>
    <file>specs/generic.json</file>
  </gresource>
</gresources>
