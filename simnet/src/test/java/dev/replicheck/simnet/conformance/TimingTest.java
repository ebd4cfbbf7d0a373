package dev.replicheck.simnet.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.netty.handler.timeout.WriteTimeoutHandler;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TimingTest extends Conformance {
    private final List<String> ran = new ArrayList<>();

    private EventLoop loop() {
        return dialler.config().group().next();
    }

    @Test
    void tasksRunLaterAndInOrder() {
        loop().execute(() -> {
            loop().execute(() -> ran.add("third"));
            ran.add("first");
        });
        loop().execute(() -> ran.add("second"));
        assertThat(ran).isEmpty();
        await(() -> ran.size() == 3);
        assertThat(ran).containsExactly("first", "second", "third");
    }

    @Test
    void aCancelledTaskNeverRuns() {
        ScheduledFuture<?> cancelled = loop().schedule(() -> ran.add("cancelled"), 1, TimeUnit.MILLISECONDS);
        assertThat(cancelled.cancel(false)).isTrue();
        assertThat(succeed(loop().schedule(() -> 7, 5, TimeUnit.MILLISECONDS)).getNow())
                .isEqualTo(7);
        assertThat(ran).isEmpty();
    }

    @Test
    void aRepeatedTaskRunsUntilItIsCancelled() {
        ScheduledFuture<?> task = loop().scheduleAtFixedRate(() -> ran.add("tick"), 0, 2, TimeUnit.MILLISECONDS);
        await(() -> ran.size() >= 3);
        task.cancel(false);
        ran.clear();
        idle();
        assertThat(ran).isEmpty();
    }

    @Test
    void aSubmittedTasksExceptionGoesToItsFuture() {
        assertThat(failureOf(loop().submit(() -> List.of().get(0)))).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aTaskCannotWaitForAFuture() {
        connect();
        Future<?> waiter = client.channel
                .eventLoop()
                .submit(() -> client.channel.closeFuture().sync());
        assertThat(failureOf(waiter)).isInstanceOf(BlockingOperationException.class);
    }

    @Test
    void silenceRaisesAnIdleEvent() {
        connect();
        server.channel.pipeline().addFirst(new IdleStateHandler(10, 0, 0, TimeUnit.MILLISECONDS));
        await(() -> server.saw("DefaultIdleStateEvent"));
    }

    @Test
    void aReadTimeOutClosesTheChannel() {
        connect();
        server.channel.pipeline().addFirst(new ReadTimeoutHandler(10, TimeUnit.MILLISECONDS));
        await(() -> client.saw("inactive"));
        assertThat(server.events).containsSubsequence("ReadTimeoutException", "inactive");
    }

    @Test
    void aWriteTimeOutClosesTheChannel() {
        dialler.option(ChannelOption.SO_SNDBUF, 8_192);
        acceptor.option(ChannelOption.SO_RCVBUF, 8_192).childOption(ChannelOption.AUTO_READ, false);
        connect();
        client.channel.pipeline().addFirst(new WriteTimeoutHandler(10, TimeUnit.MILLISECONDS));
        client.channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[FLOOD]));
        await(() -> client.saw("inactive"));
        assertThat(client.events).containsSubsequence("WriteTimeoutException", "inactive");
    }

    @Test
    void aTimerWithNoDelayWaitsForTheTasksThatAreQueued() {
        loop().execute(() -> {
            loop().schedule(() -> ran.add("timer"), 0, TimeUnit.SECONDS);
            loop().submit(() -> ran.add("submitted"));
            loop().execute(() -> ran.add("executed"));
        });
        await(() -> ran.size() == 3);
        assertThat(ran).containsExactly("submitted", "executed", "timer");
    }

    @Test
    void aTimerWithNoDelayThatAHandlerSetsWaitsForThatHandlersTasks() {
        loop().schedule(() -> ran.add("timer"), 0, TimeUnit.SECONDS);
        loop().execute(() -> {
            ran.add("task");
            loop().execute(() -> ran.add("later task"));
        });
        await(() -> ran.size() == 3);
        assertThat(ran).containsExactly("task", "timer", "later task");
    }

    @Test
    void aTaskThatQueuesItselfUntilATimerFiresLetsItFire() {
        spinUntilATimerFires(loop());
    }

    @Test
    void aTimerThatSetsItselfWithNoDelayLetsALaterOneFire() {
        spinUntilATimerFires(task -> loop().schedule(task, 0, TimeUnit.SECONDS));
    }

    private void spinUntilATimerFires(Executor again) {
        Future<?> timer = loop().schedule(() -> {}, 20, TimeUnit.MILLISECONDS);
        again.execute(new Runnable() {
            @Override
            public void run() {
                if (timer.isDone()) {
                    ran.add("stopped");
                } else {
                    again.execute(this);
                }
            }
        });
        await(() -> ran.contains("stopped"));
    }
}
