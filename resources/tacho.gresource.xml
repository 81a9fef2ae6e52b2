<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tacho/Tacho">
    <file>answer-view.ui</file>
    <file>busy-thread-row.ui</file>
    <file>choice-row.ui</file>
    <file>compare-options.ui</file>
    <file>config-window.ui</file>
    <file>connect-popover.ui</file>
    <file>counters-view.ui</file>
    <file>details-panel.ui</file>
    <file>flame-view.ui</file>
    <file>live-panel.ui</file>
    <file>method-tree.ui</file>
    <file>node-details.ui</file>
    <file>record-page.ui</file>
    <file>recording-view.ui</file>
    <file>report-table.ui</file>
    <file>search-bar.ui</file>
    <file>setup-form.ui</file>
    <file>setup-pane.ui</file>
    <file>spec-banner.ui</file>
    <file>spec-browser.ui</file>
    <file>specs-view.ui</file>
    <file>start-page.ui</file>
    <file>style.css</file>
    <file>tab-settings.ui</file>
    <file>tables-panel.ui</file>
    <file>target-group.ui</file>
    <file>timeline-menu.ui</file>
    <file>timeline-view.ui</file>
    <file>top-down-view.ui</file>
    <file>trace-page.ui</file>
    <file>watch-options.ui</file>
    <file>window.ui</file>
    <!-- So that the application has its icon before it is installed. -->
    <file alias="icons/scalable/apps/org.tacho.Tacho.svg">hicolor/scalable/apps/org.tacho.Tacho.svg</file>
  </gresource>
</gresources>
