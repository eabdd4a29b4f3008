package provider

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sightline/sightline/internal/eval"
)

const batchHead, batchTail = `{"requests":[`, `]}`

func (*claude) BatchLimits() (int, int64) { return 100_000, 256e6 - int64(len(batchHead+batchTail)) }

func (c *claude) Line(id string, request *eval.Request) ([]byte, error) {
	return json.Marshal(map[string]any{"custom_id": id, "params": c.params(request)})
}

// Upload has nothing to do: the requests travel with Create, and a batch has no label.
func (*claude) Upload(context.Context, *io.SectionReader) (string, error) { return "", nil }

// Create streams the lines as a JSON array, since the SDK would hold them all in memory.
func (c *claude) Create(ctx context.Context, _ string, lines *io.SectionReader) (string, error) {
	size := lines.Size() - 1 // without the last line ending
	body := io.MultiReader(strings.NewReader(batchHead), commas{io.LimitReader(lines, size)}, strings.NewReader(batchTail))
	batch, err := c.messages.Batches.New(ctx, anthropic.MessageBatchNewParams{}, option.WithRequestBody("application/json", body),
		option.WithMiddleware(length(size+int64(len(batchHead+batchTail))).announce))
	if err != nil {
		return "", c.explain(err)
	}
	return batch.ID, nil
}

// commas reads line endings as commas.
type commas struct{ io.Reader }

func (c commas) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\n' {
			p[i] = ','
		}
	}
	return n, err
}

func (c *claude) Batches(ctx context.Context) iter.Seq2[eval.Batch, error] {
	return func(yield func(eval.Batch, error) bool) {
		pages := c.messages.Batches.ListAutoPaging(ctx, anthropic.MessageBatchListParams{Limit: anthropic.Int(100)}, option.WithRequestTimeout(callTimeout))
		for pages.Next() {
			if !yield(describeMessageBatch(pages.Current()), nil) {
				return
			}
		}
		if pages.Err() != nil {
			yield(eval.Batch{}, c.explain(pages.Err()))
		}
	}
}

func (c *claude) Batch(ctx context.Context, id string) (eval.Batch, error) {
	batch, err := c.messages.Batches.Get(ctx, id, anthropic.MessageBatchGetParams{}, option.WithRequestTimeout(callTimeout))
	if err != nil {
		return eval.Batch{}, c.explain(err)
	}
	return describeMessageBatch(*batch), nil
}

func describeMessageBatch(b anthropic.MessageBatch) eval.Batch {
	counts := b.RequestCounts
	finished := counts.Succeeded + counts.Errored + counts.Canceled + counts.Expired
	return eval.Batch{
		ID: b.ID, State: string(b.ProcessingStatus), Ended: b.ProcessingStatus == anthropic.MessageBatchProcessingStatusEnded,
		Created: b.CreatedAt, Requests: int(finished + counts.Processing), Finished: int(finished),
	}
}

func (c *claude) Cancel(ctx context.Context, id string) error {
	_, err := c.messages.Batches.Cancel(ctx, id, anthropic.MessageBatchCancelParams{}, option.WithRequestTimeout(callTimeout))
	return c.explain(err)
}

func (c *claude) Results(ctx context.Context, id string, visit func(string, eval.Answer, error)) error {
	stream := c.messages.Batches.ResultsStreaming(ctx, id, anthropic.MessageBatchResultsParams{})
	defer stream.Close()
	for stream.Next() {
		switch line := stream.Current(); line.Result.Type {
		case "succeeded":
			answer, err := c.answer(&line.Result.Message)
			visit(line.CustomID, answer, err)
		case "errored":
			visit(line.CustomID, eval.Answer{}, errors.New(c.tidy("errored: "+line.Result.Error.Error.Message)))
		default:
			visit(line.CustomID, eval.Answer{}, errors.New("the batch ended first: "+c.tidy(line.Result.Type)))
		}
	}
	return c.explain(stream.Err())
}
