FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home footnote \
    && install -d -o footnote -m 700 /data
USER footnote
WORKDIR /home/footnote
ENV FOOTNOTE_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["footnote"]
CMD ["serve"]
