package subak.core.task;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Json;
import subak.core.Secrets;

/** Sets up Logback in code, since parsing a configuration file would take longer than a small task. */
public final class Logs extends ContextAwareBase implements Configurator {
    public enum Style {
        TEXT,
        JSON
    }

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        // Libraries may log what they send, credentials included.
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    static synchronized void start(Environment environment, Style style, boolean verbose) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                String overProgressBar = environment.interactive() ? Progress.CLEAR_LINE : "";
                environment.err().println(overProgressBar + (style == Style.JSON ? json(event) : text(event)));
                environment.err().flush();
            }
        };
        appender.setContext(context);
        appender.start();
        ch.qos.logback.classic.Logger logger = context.getLogger("subak");
        logger.detachAndStopAllAppenders();
        logger.addAppender(appender);
        logger.setLevel(verbose ? Level.DEBUG : Level.INFO);
    }

    /** From here on, logs only warnings, unless the user asked for more. */
    public static synchronized void quiet() {
        ch.qos.logback.classic.Logger logger = ((LoggerContext) LoggerFactory.getILoggerFactory()).getLogger("subak");
        if (!logger.isDebugEnabled()) {
            logger.setLevel(Level.WARN);
        }
    }

    private static String text(ILoggingEvent event) {
        Map<String, String> labels = event.getMDCPropertyMap();
        String task = labels.containsKey("task") ? labels.get("task") + " " + labels.get("dataset") + ": " : "";
        return event.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + event.getLevel() + " " + task
                + Secrets.hide(event.getFormattedMessage());
    }

    private static String json(ILoggingEvent event) {
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("time", event.getInstant());
        line.put("level", event.getLevel().toString());
        Stream.of("task", "dataset", "date")
                .forEach(label -> line.put(label, event.getMDCPropertyMap().get(label)));
        line.put("message", Secrets.hide(event.getFormattedMessage()));
        return Json.text(line);
    }
}
