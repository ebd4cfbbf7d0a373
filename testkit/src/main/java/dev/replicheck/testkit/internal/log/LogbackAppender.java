package dev.replicheck.testkit.internal.log;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Copies what Logback logs during a run to that run's log. It is loaded only where Logback is in charge. */
final class LogbackAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private static final String NAME = "replicheck";

    /** Called for each run, since configuring Logback again, as Spring does, removes all appenders. */
    static synchronized void attach() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        if (root.getAppender(NAME) == null) {
            LogbackAppender appender = new LogbackAppender();
            appender.setName(NAME);
            appender.setContext(root.getLoggerContext());
            appender.start();
            root.addAppender(appender);
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        Level level = Level.valueOf(event.getLevel().toString());
        if (RunLog.wants(level, RunLog.isChatty(event.getLoggerName()))) {
            Throwable thrown = event.getThrowableProxy() instanceof ThrowableProxy proxy ? proxy.getThrowable() : null;
            RunLog.keep(level, event.getLoggerName(), event.getFormattedMessage(), thrown);
        }
    }
}
