{{ `<?xml version="1.0" encoding="utf-8"?>` | safeHTML }}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{{- range .Pages }}{{ with .Permalink }}
  <url><loc>{{ . }}</loc></url>
{{- end }}{{ end }}
{{- range site.Params.unlisted }}
  <url><loc>{{ . }}</loc></url>
{{- end }}
</urlset>
