package io.ashlar.storage.vector;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Things fetched one at a time, on demand. */
@FunctionalInterface
public interface Cursor<T> extends AutoCloseable {
    /** The next one, which the caller may keep, or null at the end. */
    @Nullable
    T next();

    @Override
    default void close() {}

    /** It forgets each item as it hands it over, so only the reader decides how long one stays in memory. */
    static <T> Cursor<T> of(List<T> items) {
        return new ArrayDeque<>(items)::poll;
    }

    /** Each source's items in turn. A source is opened only when it is reached. */
    static <S, T> Cursor<T> concat(List<S> sources, Function<S, Cursor<T>> open) {
        Iterator<S> remaining = sources.iterator();
        Cursor<S> each = () -> remaining.hasNext() ? remaining.next() : null;
        return each.flatMap(open);
    }

    default <R> Cursor<R> map(Function<T, R> change) {
        Cursor<T> source = this;
        return new Cursor<>() {
            @Override
            public @Nullable R next() {
                T item = source.next();
                return item == null ? null : change.apply(item);
            }

            @Override
            public void close() {
                source.close();
            }
        };
    }

    /** Each item's own items in turn. */
    default <R> Cursor<R> flatMap(Function<T, Cursor<R>> open) {
        Cursor<T> source = this;
        return new Cursor<>() {
            private Cursor<R> current = () -> null;

            @Override
            public @Nullable R next() {
                R item = current.next();
                for (T following; item == null && (following = source.next()) != null; item = current.next()) {
                    closeCurrent();
                    current = open.apply(following);
                }
                return item;
            }

            @Override
            public void close() {
                try (source) {
                    closeCurrent();
                }
            }

            private void closeCurrent() {
                Cursor<R> closing = current;
                current = () -> null;
                closing.close();
            }
        };
    }

    /** The same items. Closing it also runs {@code after}. */
    default Cursor<T> onClose(Runnable after) {
        Cursor<T> source = this;
        return new Cursor<>() {
            @Override
            public @Nullable T next() {
                return source.next();
            }

            @Override
            public void close() {
                source.close();
                after.run();
            }
        };
    }

    /** Hands over all that is left, then closes. */
    default void drain(Consumer<T> consumer) {
        try {
            for (T item = next(); item != null; item = next()) {
                consumer.accept(item);
            }
        } finally {
            close();
        }
    }
}
