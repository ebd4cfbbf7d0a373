package dev.replicheck.ci.bench;

import dev.replicheck.simnet.internal.choice.SeededRandom;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.random.RandomGenerator;

/** The echo on simulated links, against plain {@link EmbeddedChannel}s pumped by hand from a {@link PriorityQueue}. */
final class LinkVsEmbedded implements Benchmark {
    private static final long MESSAGES = 50_000;

    /** All that one end had written, on its way to the other. */
    private record Delivery(long time, EmbeddedChannel from, EmbeddedChannel to, Object[] buffers) {}

    @Override
    public String name() {
        return "link-vs-embedded";
    }

    @Override
    public double ratio() throws Exception {
        return Race.speedRatio("messages", Echo::onLinks, LinkVsEmbedded::pumpByHand);
    }

    private static long pumpByHand() {
        Echo echo = new Echo();
        RandomGenerator random = new SeededRandom(1);
        PriorityQueue<Delivery> queue = new PriorityQueue<>(Comparator.comparingLong(Delivery::time));
        for (int i = 0; i < Echo.CONNECTIONS; i++) {
            EmbeddedChannel client = new EmbeddedChannel(echo.pipeline());
            Echo.serve(client);
            queue.add(collect(i, client, new EmbeddedChannel(echo.pipeline())));
        }
        while (!queue.isEmpty()) {
            Delivery delivery = queue.remove();
            delivery.to.writeInbound(delivery.buffers);
            if (echo.messages() < MESSAGES) {
                queue.add(collect(delivery.time + random.nextLong(200_000, 600_000), delivery.to, delivery.from));
            } else {
                delivery.from.finishAndReleaseAll();
                delivery.to.finishAndReleaseAll();
            }
        }
        return echo.messages();
    }

    private static Delivery collect(long arrival, EmbeddedChannel from, EmbeddedChannel to) {
        Object[] buffers = from.outboundMessages().toArray();
        from.outboundMessages().clear();
        return new Delivery(arrival, from, to, buffers);
    }
}
