package io.ashlar.planner.sql.parse;

import com.google.common.base.Ascii;
import io.ashlar.planner.sql.AshlarConformance;
import io.ashlar.planner.sql.CalciteErrors;
import io.ashlar.schema.AshlarException;
import io.ashlar.schema.NameSuggestions;
import java.io.StringReader;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.ParseException;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;

/**
 * SQL, parsed.
 *
 * @param explain what stood before the query
 * @param parameters how many {@code ?}s it has
 * @param parser parses it again, since validation changes the tree in place
 */
public record ParsedStatement(SqlNode node, Explain explain, int parameters, Supplier<SqlNode> parser) {
    private static final int LONGEST_NAME = 1024;
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");
    private static final List<String> EXPLAIN = List.of("EXPLAIN", "PLAN", "FOR");

    public enum Explain {
        NO,
        PLAN,
        ANALYZE
    }

    public static ParsedStatement query(String sql) {
        return query(only(SqlTokenizer.statements(sql)), Casing.UNCHANGED);
    }

    /** A query in PostgreSQL's syntax, whose names are in lower case unless they are quoted. */
    public static ParsedStatement postgres(String sql) {
        return query(only(SqlTokenizer.statements(sql, PostgresTokens::respell)), Casing.TO_LOWER);
    }

    public static List<ParsedStatement> script(String sql) {
        return SqlTokenizer.statements(sql).stream()
                .map(tokens -> query(tokens, Casing.UNCHANGED))
                .toList();
    }

    /** The query that selects one expression from some tables. Positions in errors count from the expression. */
    public static ParsedStatement select(String expression, String from) {
        List<Token> tokens = only(SqlTokenizer.statements(expression));
        SqlSelect select = (SqlSelect) query("SELECT 1 FROM " + from).node();
        select.setSelectList(SqlNodeList.of(parse(tokens, Casing.UNCHANGED, SqlBabelParserImpl::SqlExpressionEof)));
        return new ParsedStatement(
                select,
                Explain.NO,
                countParameters(tokens),
                () -> select(expression, from).node());
    }

    private static List<Token> only(List<List<Token>> statements) {
        if (statements.isEmpty()) {
            throw new AshlarException(AshlarException.Code.SYNTAX, "The SQL is empty.");
        }
        if (statements.size() > 1) {
            throw error(statements.get(1).get(0), "A second statement starts here. Send one at a time.");
        }
        return statements.get(0);
    }

    private static ParsedStatement query(List<Token> tokens, Casing unquoted) {
        int start = 0;
        while (start < EXPLAIN.size() && SqlTokenizer.word(tokens.get(start)).equals(EXPLAIN.get(start))) {
            start++;
        }
        Explain explain = start == 0 ? Explain.NO : Explain.PLAN;
        if (start == 1 && SqlTokenizer.word(tokens.get(start)).equals("ANALYZE")) {
            explain = Explain.ANALYZE;
            start++;
        }
        Token first = tokens.get(start);
        if (!QUERY_STARTS.contains(SqlTokenizer.word(first))) {
            throw error(
                    first,
                    "Ashlar runs only queries and EXPLAIN, and '%s' starts neither.%s"
                            .formatted(
                                    first.image, NameSuggestions.suggest(first.image, List.of("SELECT", "EXPLAIN"))));
        }
        List<Token> body = tokens.subList(start, tokens.size());
        Supplier<SqlNode> parser = () -> parse(body, unquoted, SqlBabelParserImpl::SqlStmtEof);
        return new ParsedStatement(parser.get(), explain, countParameters(tokens), parser);
    }

    private static int countParameters(List<Token> tokens) {
        return (int) tokens.stream()
                .filter(token -> token.kind == SqlBabelParserImplConstants.HOOK)
                .count();
    }

    private interface Production {
        SqlNode parse(SqlBabelParserImpl parser) throws ParseException;
    }

    private static SqlNode parse(List<Token> tokens, Casing unquoted, Production production) {
        SqlBabelParserImpl parser = new SqlBabelParserImpl(replay(tokens));
        parser.setQuotedCasing(Casing.UNCHANGED);
        parser.setUnquotedCasing(unquoted);
        parser.setIdentifierMaxLength(LONGEST_NAME);
        parser.setConformance(AshlarConformance.INSTANCE);
        return CalciteErrors.guard(AshlarException.Code.SYNTAX, () -> {
            try {
                return production.parse(parser);
            } catch (ParseException e) {
                Token token = parser.getToken(1);
                if (token.kind == SqlBabelParserImplConstants.QUOTE) {
                    throw error(token, "Syntax error: this text has no closing quote.");
                }
                throw error(
                        token,
                        token.kind == SqlBabelParserImplConstants.EOF
                                ? "Syntax error: the SQL ends too soon."
                                : "Syntax error at or just after '%s'.%s"
                                        .formatted(
                                                Ascii.truncate(token.image, 60, "..."),
                                                SqlTokenizer.isKeyword(token)
                                                                || SqlTokenizer.isKeyword(parser.getToken(2))
                                                        ? " A name that is a keyword needs double quotes."
                                                        : ""));
            }
        });
    }

    private static SqlBabelParserImplTokenManager replay(List<Token> tokens) {
        // A parser links the tokens that it has read.
        tokens.forEach(token -> token.next = null);
        Iterator<Token> remaining = tokens.iterator();
        return new SqlBabelParserImplTokenManager(new SimpleCharStream(new StringReader(""), 1, 1, 1)) {
            @Override
            public Token getNextToken() {
                return remaining.hasNext() ? remaining.next() : Token.newToken(SqlBabelParserImplConstants.EOF);
            }
        };
    }

    private static AshlarException error(Token token, String message) {
        return CalciteErrors.at(
                AshlarException.Code.SYNTAX, new SqlParserPos(token.beginLine, token.beginColumn), message);
    }
}
