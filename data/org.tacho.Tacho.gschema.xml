<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.tacho.Tacho" path="/org/tacho/Tacho/">
    <key name="window-width" type="i">
      <range min="-1" max="32767"/>
      <default>1280</default>
      <summary>The window’s width while it is not maximized</summary>
    </key>
    <key name="window-height" type="i">
      <range min="-1" max="32767"/>
      <default>760</default>
      <summary>The window’s height while it is not maximized</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="tables-share" type="d">
      <range min="0" max="1"/>
      <default>0.4</default>
      <summary>The share of the height that the tables take from the timeline</summary>
    </key>
    <key name="flame-graph-share" type="d">
      <range min="0" max="1"/>
      <default>0.6</default>
      <summary>The same for the flame graph</summary>
    </key>
    <key name="top-down-share" type="d">
      <range min="0" max="1"/>
      <default>0.6</default>
      <summary>The same for the top-down view</summary>
    </key>
    <key name="events-share" type="d">
      <range min="0" max="1"/>
      <default>0.45</default>
      <summary>The same for the events and the log</summary>
    </key>
    <key name="query-share" type="d">
      <range min="0" max="1"/>
      <default>0.45</default>
      <summary>The same for a query</summary>
    </key>
    <key name="show-inspector" type="b">
      <default>true</default>
      <summary>Whether a wide window has the inspector beside the timeline</summary>
    </key>
    <key name="open-traces" type="as">
      <default>[]</default>
      <summary>The URIs of the traces that were open last</summary>
    </key>
    <key name="symbol-folders" type="aay">
      <default>[]</default>
      <summary>The latest folders that had symbols for a flame graph</summary>
    </key>
    <key name="query-history" type="as">
      <default>[]</default>
      <summary>The latest SQL queries, the newest first</summary>
    </key>
    <key name="device" type="s">
      <default>''</default>
      <summary>The serial of the device that was chosen last, or nothing for this machine</summary>
    </key>
    <key name="traceboxes" type="a{say}">
      <default>{}</default>
      <summary>The tracebox that was chosen for a device, by its serial</summary>
    </key>
  </schema>
</schemalist>
