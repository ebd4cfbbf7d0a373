package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.RecordingAssert;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The events that a recording has heard. */
final class LiveRecording<E> implements Recording<E> {
    private final Map<GameNode, List<E>> events = new LinkedHashMap<>();

    Consumer<E> sinkOf(GameNode node) {
        return events.computeIfAbsent(node, it -> new ArrayList<>())::add;
    }

    @Override
    public List<E> on(GameNode node) {
        return List.copyOf(events.getOrDefault(node, List.of()));
    }

    @Override
    public List<GameNode> nodes() {
        return List.copyOf(events.keySet());
    }

    @Override
    public void clear() {
        events.values().forEach(List::clear);
    }

    @Override
    public RecordingAssert<E> assertThat() {
        return new RecordingAssert<>(this);
    }

    @Override
    public String toString() {
        return events.toString();
    }
}
