package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"mime/multipart"
	"net/http"
	"slices"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/sightline/sightline/internal/eval"
)

// openAI is OpenAI's own API, where a batch is a file that is uploaded first.
type openAI struct {
	*chat
	files   openai.FileService
	batches openai.BatchService
}

func (*openAI) BatchLimits() (int, int64) { return 50_000, 200e6 }

func (o *openAI) Line(id string, request *eval.Request) ([]byte, error) {
	return json.Marshal(map[string]any{
		"custom_id": id, "method": http.MethodPost, "url": openai.BatchNewParamsEndpointV1ChatCompletions, "body": o.params(request),
	})
}

// Upload wraps the lines in a form itself, since the SDK would read them all into memory.
func (o *openAI) Upload(ctx context.Context, lines *io.SectionReader) (string, error) {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	err := form.WriteField("purpose", string(openai.FilePurposeBatch))
	_, fileErr := form.CreateFormFile("file", "sightline.jsonl")
	head := frame.Len()
	if err := errors.Join(err, fileErr, form.Close()); err != nil {
		return "", err
	}
	body := io.MultiReader(bytes.NewReader(frame.Bytes()[:head]), lines, bytes.NewReader(frame.Bytes()[head:]))
	file, err := o.files.New(ctx, openai.FileNewParams{}, option.WithRequestBody(form.FormDataContentType(), body),
		option.WithMiddleware(length(int64(frame.Len())+lines.Size()).announce))
	if err != nil {
		return "", o.explain(err)
	}
	return file.ID, nil
}

func (o *openAI) Create(ctx context.Context, file string, _ *io.SectionReader) (string, error) {
	batch, err := o.batches.New(ctx, openai.BatchNewParams{
		InputFileID: file, Endpoint: openai.BatchNewParamsEndpointV1ChatCompletions,
		CompletionWindow: openai.BatchNewParamsCompletionWindow24h, Metadata: map[string]string{"created_by": "sightline"},
	}, option.WithRequestTimeout(callTimeout))
	if err != nil {
		return "", o.explain(err)
	}
	return batch.ID, nil
}

func (o *openAI) Batches(ctx context.Context) iter.Seq2[eval.Batch, error] {
	return func(yield func(eval.Batch, error) bool) {
		pages := o.batches.ListAutoPaging(ctx, openai.BatchListParams{Limit: openai.Int(100)}, option.WithRequestTimeout(callTimeout))
		for pages.Next() {
			if !yield(o.describe(pages.Current()), nil) {
				return
			}
		}
		if pages.Err() != nil {
			yield(eval.Batch{}, o.explain(pages.Err()))
		}
	}
}

func (o *openAI) Batch(ctx context.Context, id string) (eval.Batch, error) {
	batch, err := o.batches.Get(ctx, id, option.WithRequestTimeout(callTimeout))
	if err != nil {
		return eval.Batch{}, o.explain(err)
	}
	return o.describe(*batch), nil
}

func (o *openAI) describe(b openai.Batch) eval.Batch {
	ends := []openai.BatchStatus{openai.BatchStatusCompleted, openai.BatchStatusFailed, openai.BatchStatusExpired, openai.BatchStatusCancelled}
	state := string(b.Status)
	if len(b.Errors.Data) > 0 {
		state += ": " + o.tidy(b.Errors.Data[0].Message)
	}
	return eval.Batch{
		ID: b.ID, Label: b.InputFileID, State: state, Ended: slices.Contains(ends, b.Status), Created: time.Unix(b.CreatedAt, 0),
		Requests: int(b.RequestCounts.Total), Finished: int(b.RequestCounts.Completed + b.RequestCounts.Failed),
	}
}

func (o *openAI) Cancel(ctx context.Context, id string) error {
	_, err := o.batches.Cancel(ctx, id, option.WithRequestTimeout(callTimeout))
	return o.explain(err)
}

func (o *openAI) Results(ctx context.Context, id string, visit func(string, eval.Answer, error)) error {
	batch, err := o.batches.Get(ctx, id, option.WithRequestTimeout(callTimeout))
	if err != nil {
		return o.explain(err)
	}
	for _, file := range []string{batch.OutputFileID, batch.ErrorFileID} {
		if file != "" {
			if err := o.readResults(ctx, file, visit); err != nil {
				return o.explain(err)
			}
		}
	}
	return nil
}

func (o *openAI) readResults(ctx context.Context, file string, visit func(string, eval.Answer, error)) error {
	response, err := o.files.Content(ctx, file)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for decoder := json.NewDecoder(response.Body); ; {
		var line json.RawMessage
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		result := gjson.ParseBytes(line)
		answer, err := o.result(result)
		visit(result.Get("custom_id").Str, answer, err)
	}
}

func (o *openAI) result(line gjson.Result) (eval.Answer, error) {
	status, body := int(line.Get("response.status_code").Int()), line.Get("response.body")
	switch {
	case hasError(line):
		return eval.Answer{}, errors.New(o.tidy(line.Get("error.code").String() + ": " + line.Get("error.message").Str))
	case status != http.StatusOK || hasError(body):
		return eval.Answer{}, o.failure(status, nil, body)
	}
	var completion openai.ChatCompletion
	if err := json.Unmarshal([]byte(body.Raw), &completion); err != nil {
		return eval.Answer{}, errNoReply
	}
	return o.answer(&completion)
}
