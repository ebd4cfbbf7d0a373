package dev.replicheck.testkit.internal.recording;

/** Attached to a step's note in the trace. Steps of one action or fault are alike, whatever they drew. */
public record StepNote(String source) {}
